"""A blue window from which the files on the command line can be dragged, as from a file manager."""

import pathlib
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

uris = [pathlib.Path(path).resolve().as_uri() for path in sys.argv[1:]]
style = Gtk.CssProvider()
style.load_from_data(b"window { background: #0000ff; }")
window = Gtk.Window(decorated=False, default_width=40, default_height=40)
window.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _window, _context, data, *_: data.set_uris(uris))
window.connect("drag-begin", lambda *_: print("begun", flush=True))
window.connect("drag-end", Gtk.main_quit)
window.show_all()
Gtk.main()
