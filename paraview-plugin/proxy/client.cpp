#include "paraview-plugin/proxy/client.hpp"

#include <vtkBoundingBox.h>
#include <vtkCollection.h>
#include <vtkDataArray.h>
#include <vtkDataObjectTypes.h>
#include <vtkNew.h>
#include <vtkPVDataInformation.h>
#include <vtkPVRenderView.h>
#include <vtkSMDataTypeDomain.h>
#include <vtkSMInputProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMStringVectorProperty.h>
#include <vtkSMTransferFunctionProxy.h>
#include <vtkSelection.h>
#include <vtkSelectionNode.h>

#include <regex>

#include "paraview-plugin/proxy/picked_cells.hpp"

#if __has_include(<vtkSMColorMapEditorHelper.h>)
#include <vtkSMColorMapEditorHelper.h>
using Colouring = vtkSMColorMapEditorHelper;
#else
#include <vtkSMPVRepresentationProxy.h>
using Colouring = vtkSMPVRepresentationProxy;
#endif

namespace wavepatch::pv {
namespace {

vtkSMSourceProxy* source_of(Handle handle) {
  return vtkSMSourceProxy::SafeDownCast(proxy_of(handle));
}

std::string text_or_empty(const char* text) {
  return text != nullptr ? text : "";
}

/// Only with this does a representation run again, and it is for subclasses.
struct ProxyWithDirtyMark : vtkSMProxy {
  using vtkSMProxy::MarkDirtyFromProducer;
};

class ServerManagerClient final : public Client {
 public:
  ServerManagerClient(vtkSMSourceProxy* reader, Views& views) : reader_(reader), views_(views) {}

  Handle reader() override { return handle_of(reader_); }

  std::vector<Handle> sources() override {
    const vtkNew<vtkCollection> all;
    reader_->GetSessionProxyManager()->GetProxies("sources", all);
    std::vector<Handle> handles;
    all->InitTraversal();
    while (vtkObject* one = all->GetNextItemAsObject()) {
      handles.push_back(handle_of(vtkSMProxy::SafeDownCast(one)));
    }
    return handles;
  }

  ProxyFacts facts_of(Handle handle) override {
    using Kind = ProxyFacts::Kind;
    vtkSMProxy* proxy = proxy_of(handle);
    const Kind kind = proxy->IsA("vtkSMViewProxy") != 0             ? Kind::view
                      : proxy->IsA("vtkSMRepresentationProxy") != 0 ? Kind::representation
                      : proxy->IsA("vtkSMWriterProxy") != 0         ? Kind::writer
                      : proxy->IsA("vtkSMSourceProxy") != 0         ? Kind::source
                                                                    : Kind::other;
    return {text_or_empty(proxy->GetXMLName()), kind,
            proxy->GetObjectsCreated() != 0 ? proxy->GetGlobalID() : 0,
            handle_of(proxy->GetParentProxy())};
  }

  std::vector<Consumer> consumers_of(Handle handle) override {
    vtkSMProxy* producer = proxy_of(handle);
    std::vector<Consumer> consumers;
    for (unsigned i = 0; i < producer->GetNumberOfConsumers(); ++i) {
      if (producer->GetConsumerProxy(i) == nullptr) continue;
      auto* input = vtkSMInputProperty::SafeDownCast(producer->GetConsumerProperty(i));
      const bool takes_data = input != nullptr && input->GetCommand() != nullptr;
      consumers.push_back(
          {handle_of(producer->GetConsumerProxy(i)), takes_data ? input->GetPortIndex() : -1});
    }
    return consumers;
  }

  bool takes_only_blocks(Handle consumer, Handle handle) override {
    static const std::regex kClass(R"(vtk\w+)");
    vtkSMProxy* producer = proxy_of(handle);
    std::string types;
    for (unsigned i = 0; i < producer->GetNumberOfConsumers(); ++i) {
      if (producer->GetConsumerProxy(i) != proxy_of(consumer)) continue;
      auto* domain = producer->GetConsumerProperty(i)->FindDomain<vtkSMDataTypeDomain>();
      // The domain tells its types only in this text.
      if (domain != nullptr) types += domain->GetDomainDescription();
    }
    const std::sregex_iterator first(types.begin(), types.end(), kClass);
    const std::sregex_iterator end;
    return first != end && std::all_of(first, end, [](const std::smatch& name) {
             return vtkDataObjectTypes::TypeIdIsA(
                 vtkDataObjectTypes::GetTypeIdFromClassName(name.str().c_str()),
                 VTK_COMPOSITE_DATA_SET);
           });
  }

  std::vector<double> numbers_of(Handle proxy, const std::string& name) override {
    vtkSMProperty* property = proxy_of(proxy)->GetProperty(name.c_str());
    if (vtkSMVectorProperty::SafeDownCast(property) == nullptr ||
        vtkSMStringVectorProperty::SafeDownCast(property) != nullptr)
      return {};
    return vtkSMPropertyHelper(property).GetDoubleArray();
  }

  std::vector<std::string> texts_of(Handle proxy, const std::string& name) override {
    auto* texts =
        vtkSMStringVectorProperty::SafeDownCast(proxy_of(proxy)->GetProperty(name.c_str()));
    return texts != nullptr ? texts->GetElements() : std::vector<std::string>();
  }

  std::vector<Handle> proxies_of(Handle proxy, const std::string& name) override {
    auto* list = vtkSMProxyProperty::SafeDownCast(proxy_of(proxy)->GetProperty(name.c_str()));
    std::vector<Handle> handles(list != nullptr ? list->GetNumberOfProxies() : 0);
    for (unsigned i = 0; i < handles.size(); ++i) handles[i] = handle_of(list->GetProxy(i));
    return handles;
  }

  void set_numbers(Handle proxy, const std::string& name,
                   const std::vector<double>& values) override {
    vtkSMPropertyHelper(proxy_of(proxy), name.c_str())
        .Set(values.data(), static_cast<unsigned>(values.size()));
    proxy_of(proxy)->UpdateProperty(name.c_str());
  }

  std::string annotation_of(Handle proxy, const std::string& key) override {
    return text_or_empty(proxy_of(proxy)->GetAnnotation(key.c_str()));
  }
  void annotate(Handle proxy, const std::string& key, const std::string& text) override {
    proxy_of(proxy)->SetAnnotation(key.c_str(), text.c_str());
  }

  RenderView watch_view(Handle view) override {
    return views_.watch_and_describe(vtkSMRenderViewProxy::SafeDownCast(proxy_of(view)));
  }
  void set_representation_type(Handle representation, const std::string& type) override {
    vtkSMRepresentationProxy::SetRepresentationType(proxy_of(representation), type.c_str());
  }
  void colour_by(Handle representation, const std::string& field, bool of_cells) override {
    Colouring::SetScalarColoring(proxy_of(representation), field.c_str(),
                                 of_cells ? vtkDataObject::CELL : vtkDataObject::POINT);
  }
  void extend_range(Handle transfer_function, double low, double high) override {
    vtkSMTransferFunctionProxy::RescaleTransferFunction(proxy_of(transfer_function), low, high,
                                                        true);
  }
  std::array<double, 2> loaded_size() override {
    vtkPVDataInformation* loaded = reader_->GetDataInformation();
    return {vtkBoundingBox(loaded->GetBounds()).GetDiagonalLength(),
            static_cast<double>(loaded->GetNumberOfCells())};
  }

  Handle selection_of(Handle source) override {
    return handle_of(source_of(source)->GetSelectionInput(0));
  }
  Handle selection_filter_of(Handle source) override {
    return handle_of(source_of(source)->GetSelectionOutput(0));
  }

  bool was_picked_in(Handle view, std::int64_t id) override {
    auto* local = vtkPVRenderView::SafeDownCast(proxy_of(view)->GetClientSideObject());
    vtkSelection* last = local != nullptr ? local->GetLastSelection() : nullptr;
    for (unsigned i = 0; last != nullptr && i < last->GetNumberOfNodes(); ++i) {
      vtkAbstractArray* ids = last->GetNode(i)->GetSelectionList();
      if (ids != nullptr && ids->LookupValue(vtkVariant(static_cast<vtkIdType>(id))) >= 0)
        return true;
    }
    return false;
  }

  std::optional<Located> locate(Handle representation, const Picked& picked,
                                bool is_cell) override {
    call("Locate", VTKOBJECT(proxy_of(representation)), static_cast<int>(picked.block),
         static_cast<int>(picked.process), static_cast<vtkIdType>(picked.id), is_cell ? 1 : 0);
    Found found{};
    reader_->GetSession()
        ->GetLastResult(reader_->GetLocation())
        .GetArgument(0, 0, found.data(), found.size());
    if (found[4] == 0) return std::nullopt;
    return Located{{found[0], found[1], found[2]}, found[3]};
  }

  void select_by_query(Handle source, int part, const std::string& text, bool of_cells) override {
    const auto query = vtkSmartPointer<vtkSMProxy>::Take(
        reader_->GetSessionProxyManager()->NewProxy("sources", "SelectionQuerySource"));
    vtkSMPropertyHelper(query, "ElementType")
        .Set(of_cells ? vtkDataObject::CELL : vtkDataObject::POINT);
    vtkSMPropertyHelper(query, "QueryString").Set(text.c_str());
    query->UpdateVTKObjects();
    if (part < 0)
      return source_of(source)->SetSelectionInput(0, vtkSMSourceProxy::SafeDownCast(query), 0);
    vtkSMProxy* selection = source_of(source)->GetSelectionInput(0);
    vtkSMPropertyHelper(selection, "Input").Set(static_cast<unsigned>(part), query);
    selection->UpdateVTKObjects();
  }

  void refuse_selection(Handle source, const std::string& reason) override {
    vtkErrorWithObjectMacro(source_of(source), << reason);
    source_of(source)->CleanSelectionInputs(0);
  }

  void send_routes(const std::vector<Route>& routes, std::optional<double> new_view_time) override {
    for (const Route& route : routes) {
      call("Route", SIPROXY(reader_), SIPROXY(proxy_of(route.consumer)), route.port, route.need);
    }
    if (new_view_time) call("SetRequestedTime", SIPROXY(reader_), *new_view_time);
    call("EndRoutes", SIPROXY(reader_));
  }
  void drop_outputs(Handle filter) override { call("DropOutputs", SIPROXY(proxy_of(filter))); }

  void send_scene(const std::string& scene) override { call("SetScene", scene); }

  void refine_for(double seconds) override {
    reader_->GetSession()->PrepareProgress();
    call("RefineFor", seconds);
    reader_->GetSession()->CleanupPendingProgress();
  }

  std::string fetch_status() override {
    reader_->UpdatePropertyInformation(reader_->GetProperty("Status"));
    return vtkSMPropertyHelper(reader_, "Status").GetAsString();
  }

  void mark_dirty(Handle consumer) override {
    (proxy_of(consumer)->*&ProxyWithDirtyMark::MarkDirtyFromProducer)(reader_, reader_, nullptr);
  }
  void update_reader(std::optional<double> time) override {
    time ? reader_->UpdatePipeline(*time) : reader_->UpdatePipeline();
  }

 private:
  template <class... Arguments>
  void call(const char* method, const Arguments&... arguments) {
    call_reader(reader_, reader_->GetLocation(), method, arguments...);
  }

  vtkSMSourceProxy* reader_;
  Views& views_;
};

}  // namespace

std::unique_ptr<Client> client_of(vtkSMSourceProxy* reader, Views& views) {
  return std::make_unique<ServerManagerClient>(reader, views);
}

}  // namespace wavepatch::pv
