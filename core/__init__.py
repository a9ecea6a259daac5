"""Tables, trees and everything about them that needs no window."""
