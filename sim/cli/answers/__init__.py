"""What the commands print. Each answer is plain data, for `--json`, and a way to say it in words."""
