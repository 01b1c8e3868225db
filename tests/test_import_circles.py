"""import-linter compares siblings. This also sees a circle that leads through a package's own `__init__.py`."""

from graphlib import TopologicalSorter

import grimp


def test_no_module_comes_to_import_itself():
    graph = grimp.build_graph("memkeeper", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # a circle raises an error that names its modules
    assert order.index("memkeeper.core.errors") < order.index("memkeeper.cli")
