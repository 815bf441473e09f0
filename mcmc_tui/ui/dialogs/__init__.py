"""Dialogs that open over the plots."""
