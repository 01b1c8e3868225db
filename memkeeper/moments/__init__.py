"""What a session is told, and when: the work behind each hook."""
