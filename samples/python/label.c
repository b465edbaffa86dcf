// An extension module. label.make(text) copies into a block of 20 bytes, whether it fits or not.

#include <Python.h>

static PyObject *make(PyObject *Py_UNUSED(module), PyObject *argument) {
  const char *text = PyUnicode_AsUTF8(argument);
  if (!text)
    return NULL;
  char *label = PyMem_Malloc(20);
  if (!label)
    return PyErr_NoMemory();
  memcpy(label, text, strlen(text) + 1);
  PyObject *result = PyUnicode_FromString(label);
  PyMem_Free(label);
  return result;
}

static PyMethodDef methods[] = {{"make", make, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "label", .m_methods = methods};

// NOLINTNEXTLINE(*-identifier-naming, misc-use-internal-linkage): Python looks for this name.
PyMODINIT_FUNC PyInit_label(void) { return PyModule_Create(&definition); }
