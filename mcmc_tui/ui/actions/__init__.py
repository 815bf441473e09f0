"""What the keys do. Each takes the app, and raises InputError if it cannot be done."""
