"""What `check_report.py` does with each page."""
