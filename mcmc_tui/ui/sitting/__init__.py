"""What goes on behind the screen: the runs of one sitting, and the threads that work and judge them."""
