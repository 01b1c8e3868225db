"""All that memkeeper knows of the Claude Code client, as measured on version 2.1.358."""
