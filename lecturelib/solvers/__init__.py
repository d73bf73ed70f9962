"""The numerical machinery behind the models. Not part of the public interface."""
