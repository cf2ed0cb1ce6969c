"""Downloads, tables, pages and atomic writes."""
