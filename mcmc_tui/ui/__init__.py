"""The Textual app. It holds no statistics and does no sampling."""
