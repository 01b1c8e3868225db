"""Install, uninstall, doctor and the schedule.

Standard library only: install.py imports these from the checkout when the venv is missing or broken.
"""
