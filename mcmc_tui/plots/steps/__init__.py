"""The drawings of the Steps view: a recorded transition, told beat by beat over the target."""
