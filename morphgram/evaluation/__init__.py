"""Tests models against gold trees and human ratings."""
