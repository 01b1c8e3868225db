"""Install, uninstall, the plugin, doctor and the demo.

install.py and the plugin's build run with no venv, so what they import from here needs only the standard library.
"""
