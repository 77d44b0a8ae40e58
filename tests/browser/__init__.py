"""A package, so that the browser is closed after these tests: Playwright holds the thread's event loop while open."""
