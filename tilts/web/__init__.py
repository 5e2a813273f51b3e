"""The door for browsers: pages, and the forms that they post."""
