-- Give every page our scripts, and load pictures as they come into view.

function Image(image)
  image.attributes.loading = "lazy"
  return image
end

function Meta()
  local scripts = {}
  -- These are not modules, which a browser refuses to load from disk.
  for i, path in ipairs({ "search.js", "sidebar.js", "sliders.js" }) do
    scripts[i] = { path = path, attribs = { defer = "" } }
  end
  quarto.doc.add_html_dependency({ name = "book", version = "1", scripts = scripts })
end
