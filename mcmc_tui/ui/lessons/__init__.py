"""Lessons in the app: choosing one, and the panel that leads through it."""
