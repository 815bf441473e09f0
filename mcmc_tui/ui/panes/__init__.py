"""The panes that views are made of: each turns a Scene into one picture."""
