"""From a failure to what the student reads. This stage follows credit, and never changes it."""
