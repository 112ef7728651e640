"""Station 1: from a folder or a download to one chosen file for each student and notebook."""
