// A module of nginx with two bugs, which both pass through one of nginx's own functions. The length
// of a request's query says by how many bytes.

#include <ngx_config.h>
#include <ngx_core.h>
#include <ngx_http.h>

enum { SIZE = 20 };

static ngx_str_t overlong(ngx_http_request_t *request) {
  return (ngx_str_t){SIZE + request->args.len, ngx_calloc(SIZE, request->connection->log)};
}

__attribute__((noinline)) static ngx_int_t copy_name(ngx_http_request_t *request) {
  ngx_str_t name = overlong(request);
  return ngx_pstrdup(request->pool, &name) ? NGX_HTTP_NO_CONTENT : NGX_ERROR;
}

__attribute__((noinline)) static ngx_int_t copy_motto(ngx_http_request_t *request) {
  ngx_str_t motto = overlong(request);
  return ngx_pstrdup(request->pool, &motto) ? NGX_HTTP_NOT_FOUND : NGX_ERROR;
}

static ngx_int_t handle(ngx_http_request_t *request) {
  return request->uri.data[1] == 'n' ? copy_name(request) : copy_motto(request);
}

static char *enable(ngx_conf_t *configuration, ngx_command_t *command, void *own) {
  ngx_http_core_loc_conf_t *core =
      ngx_http_conf_get_module_loc_conf(configuration, ngx_http_core_module);
  core->handler = handle;
  return NGX_CONF_OK;
}

static ngx_command_t commands[] = {
    {ngx_string("greeting"), NGX_HTTP_LOC_CONF | NGX_CONF_NOARGS, enable, 0, 0, NULL},
    ngx_null_command};
static ngx_http_module_t context;
static ngx_module_t module = {NGX_MODULE_V1, &context, commands, NGX_HTTP_MODULE};

ngx_module_t *ngx_modules[] = {&module, NULL};
char *ngx_module_names[] = {"ngx_greeting_module", NULL};
