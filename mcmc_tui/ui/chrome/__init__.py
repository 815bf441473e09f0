"""What surrounds the view: header, tabs, form, parameter list, status line and footer."""
