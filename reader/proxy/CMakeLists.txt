# What a reader's proxy does in ParaView's client, without ParaView. Both plugins wrap it.
wavepatch_library(proxy
  colouring.cpp
  demands.cpp
  filters.cpp
  messages.cpp
  opening.cpp
  placement.cpp
  point_size.cpp
  reader_proxy.cpp
  selections.cpp
  url_secrets.cpp)
target_link_libraries(wavepatch_proxy PUBLIC wavepatch::pipeline)
