"""The replay page, and the server and page for playing in a browser."""
