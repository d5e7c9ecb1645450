"""Reports: sections of tables and plots, as one HTML file that needs nothing else."""
