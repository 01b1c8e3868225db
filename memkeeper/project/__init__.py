"""The only package that asks git anything: what the project has now, and what it once had."""
