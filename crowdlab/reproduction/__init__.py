"""The main paper's tables, published beside measured."""
