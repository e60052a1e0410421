"""Scripts that run inside Pyodide's Python 3.14. The builder reads them and never imports them."""
