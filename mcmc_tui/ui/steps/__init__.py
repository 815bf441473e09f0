"""The Steps view: one transition at a time, from the real kernels."""
