package infra

import (
	"cmp"
	"strings"
)

// objectReferences lists, by the kind referred to, where any object may name one.
var objectReferences = [...]struct{ kind, paths string }{
	{networkService, "spec.rules.http.paths.backend.service.name spec.rules.http.paths.backend.serviceName " +
		"spec.defaultBackend.service.name spec.rules.backendRefs.name spec.http.route.destination.host spec.serviceName"},
	{secret, "spec.tls.secretName"},
	{"Gateway", "spec.parentRefs.name spec.gateways"},
}

// podReferences is the same within a pod's spec.
var podReferences = [...]struct{ kind, paths string }{
	{configMap, "volumes.configMap.name volumes.projected.sources.configMap.name"},
	{secret, "volumes.secret.secretName volumes.projected.sources.secret.name imagePullSecrets.name"},
	{"PersistentVolumeClaim", "volumes.persistentVolumeClaim.claimName"},
	{"ServiceAccount", "serviceAccountName"},
}

// readObjects reads Kubernetes objects, be they plain or a template's.
func readObjects(text []byte, tool string) (d document) {
	for root := range d.documents(text) {
		for _, object := range append(root.all("items"), root) {
			r := resource{kind: object.get("kind").text(), name: object.get("metadata.name").text(), tool: tool, start: object.line(), end: object.end}
			if r.kind == "" || r.name == "" || object.get("apiVersion").text() == "" {
				continue
			}
			if object != root {
				r.end = object.lastLine()
			}
			if namespace := object.get("metadata.namespace").text(); !strings.Contains(namespace, unrendered) {
				r.namespace = namespace
			}
			r.readObject(object)
			d.resources = append(d.resources, r)
		}
	}
	return d
}

func (r *resource) readObject(object value) {
	for _, row := range objectReferences {
		r.refer(object, row.kind, strings.Fields(row.paths)...)
	}
	for _, path := range [...]string{"spec.scaleTargetRef", "roleRef", "subjects"} {
		for _, target := range object.all(path) {
			r.refer(target, cmp.Or(target.get("kind").text(), "Deployment"), "name")
		}
	}
	switch r.kind {
	case networkService:
		r.selector = object.get("spec.selector").labels()
	case configMap:
		for key, item := range object.get("data").pairs() {
			r.set(key.mention(), item.text())
		}
	case secret:
		for _, path := range [...]string{"data", "stringData"} {
			for key := range object.get(path).pairs() {
				r.set(key.mention(), "")
			}
		}
	}
	for _, pod := range [...]value{object, object.get("spec.template"), object.get("spec.jobTemplate.spec.template")} {
		if len(pod.all("spec.containers")) > 0 {
			r.labels = pod.get("metadata.labels").labels()
			r.readPod(pod.get("spec"))
		}
	}
}

func (r *resource) readPod(spec value) {
	r.runs = true
	for _, row := range podReferences {
		r.refer(spec, row.kind, strings.Fields(row.paths)...)
	}
	for _, container := range append(spec.all("containers"), spec.all("initContainers")...) {
		if image := container.get("image"); image.text() != "" {
			r.images = append(r.images, image.mention())
		}
		for _, from := range container.all("envFrom") {
			r.takeVariables(from, configMap, from.get("prefix").text(), "configMapRef.name")
			r.takeVariables(from, secret, from.get("prefix").text(), "secretRef.name")
		}
		for _, entry := range container.all("env") {
			r.readVariable(entry)
		}
	}
}

func (r *resource) readVariable(entry value) {
	count := len(r.variables)
	r.set(entry.get("name").mention(), entry.get("value").text())
	r.refer(entry, secret, "valueFrom.secretKeyRef.name")
	if from := entry.get("valueFrom.configMapKeyRef"); from.node != nil && len(r.variables) > count {
		source := reference{mention: from.get("name").mention(), kind: configMap}
		r.references = append(r.references, source)
		r.variables[count].source, r.variables[count].sourceKey = &source, from.get("key").text()
	}
}

func readKustomization(text []byte) (d document) {
	for root := range d.documents(text) {
		r := resource{kind: cmp.Or(root.get("kind").text(), "Kustomization"), tool: kustomize, start: root.line(), end: root.end}
		r.refer(root, "", "resources", "bases", "components", "crds", "patches.path", "patchesStrategicMerge", "patchesJson6902.path")
		for _, patch := range root.all("patches.patch") {
			for _, patched := range readObjects([]byte(patch.text()), kustomize).resources {
				for _, v := range patched.variables {
					v.line += patch.line() // a block starts on the line after its key
					r.variables = append(r.variables, v)
				}
			}
		}
		made := append(generated(root, "configMapGenerator", configMap), generated(root, "secretGenerator", secret)...)
		for _, g := range made {
			r.references = append(r.references, reference{mention: mention{g.name, g.start}, kind: g.kind})
		}
		d.resources = append(append(d.resources, r), made...)
	}
	return d
}

func generated(root value, key, kind string) (made []resource) {
	for _, generator := range root.all(key) {
		r := resource{kind: kind, name: generator.get("name").text(), tool: kustomize, start: generator.line(), end: generator.lastLine()}
		for _, literal := range generator.all("literals") {
			name, text, _ := strings.Cut(literal.text(), "=")
			if kind == secret {
				text = ""
			}
			r.set(mention{name, literal.line()}, text)
		}
		r.refer(generator, "", "envs")
		made = append(made, r)
	}
	return made
}
