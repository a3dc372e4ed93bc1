"""What goes out to a channel: each fight's results, window and tracker."""
