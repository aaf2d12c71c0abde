"""Each module here has `register(app)`, and imports anything heavy only when its command runs."""
