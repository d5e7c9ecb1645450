"""The SQLite store. `Database` opens it; every other module is functions over one of its connections."""
