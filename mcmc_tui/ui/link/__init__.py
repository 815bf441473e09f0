"""The way to the terminal: send only the cells that changed, and no faster than the link carries them."""
