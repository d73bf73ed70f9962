"""Run the notebooks, and draw their figures' frames in advance."""
