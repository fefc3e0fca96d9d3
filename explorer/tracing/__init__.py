"""Recording a student's own training loop, and checking its steps."""
