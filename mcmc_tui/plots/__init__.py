"""Pure functions: arrays and a size in, styled cells out."""
