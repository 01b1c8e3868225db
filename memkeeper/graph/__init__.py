"""The knowledge graph in `_kg/`: one markdown file per entity, every fact with a source and a date."""
