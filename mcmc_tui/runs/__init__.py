"""A run's life: planning, sampling on workers, pausing, saving, resuming, following and sweeping."""
