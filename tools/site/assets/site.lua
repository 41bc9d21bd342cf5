-- Give every page the sliders' script, and load pictures as they come into view.

function Image(image)
  image.attributes.loading = "lazy"
  return image
end

function Meta()
  quarto.doc.add_html_dependency({
    name = "sliders",
    version = "1",
    scripts = { { path = "sliders.js", attribs = { type = "module" } } },
  })
end
