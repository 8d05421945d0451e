"""HTTP requests, retries and loopback servers."""
