"""One module for each section. Each has a `run(session)`, and its docstring is its title."""
