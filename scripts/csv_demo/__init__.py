"""The program behind scripts/demo: from a CSV file to rules and their held-out error."""
