#include "app/remote/ember-remote-file.h"

#include "app/remote/ember-credentials.h"
#include "app/remote/ember-http.h"
#include "app/remote/ember-server.h"
#include "model/base/ember-error.h"
#include "parsers/loader/ember-fetchable.h"
#include "parsers/loader/ember-loader.h"

#include <glib/gi18n.h>

/* What a server sent. Reference counted. */
typedef struct {
  GBytes *content;
  EmberServerQuery *query; /* nullable */
  gint64 asked_duration;
  gboolean is_page;
  gboolean may_be_cut;
} Download;

struct _EmberRemoteFile {
  GObject parent_instance;

  char *url; /* with its secrets */
  char *shown;
  char *name;
  GMutex lock;    /* of the rest */
  Download *last; /* the last that held a profile */
  gboolean is_expired;
};

static void file_iface_init(GFileIface *iface);
static void fetchable_iface_init(EmberFetchableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(EmberRemoteFile, ember_remote_file, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_FILE, file_iface_init)
                                  G_IMPLEMENT_INTERFACE(EMBER_TYPE_FETCHABLE, fetchable_iface_init))

/* Loading */

static void
clear_download(gpointer data)
{
  Download *self = data;

  g_clear_pointer(&self->content, g_bytes_unref);
  g_clear_pointer(&self->query, ember_server_query_free);
}

static void
unref_download(Download *self)
{
  g_atomic_rc_box_release_full(self, clear_download);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Download, unref_download)

static gboolean
download_merged(Download *self, const char *url, const EmberFetch *fetch, GError **error)
{
  self->query = ember_server_query_parse(url, error);
  self->content = self->query ? ember_server_merge(self->query, fetch, error) : NULL;
  if (!self->content)
    return FALSE;
  /* The future holds no samples. */
  gint64 end = MIN(self->query->to, g_get_real_time() / 1000);
  self->asked_duration = MAX(end - self->query->from, 0) * 1000000;
  return TRUE;
}

static gboolean
download_plain(Download *self, const EmberUrl *url, const EmberFetch *fetch, GError **error)
{
  static const char *const headers[] = {"Accept-Encoding", "gzip", NULL};
  g_autoptr(EmberReply) reply =
      ember_http_fetch(url, &(EmberRequest){.headers = headers}, fetch, error);

  if (!reply)
    return FALSE;
  self->content = g_bytes_ref(reply->body);
  self->asked_duration = ember_url_get_seconds(url) * G_GINT64_CONSTANT(1000000000);
  self->is_page = ember_reply_is(reply, "text/html");
  self->may_be_cut = ember_reply_may_be_cut(reply);
  return g_bytes_get_size(self->content) > 0 ||
         ember_remote_fail(error, "%s", _("The server’s reply is empty."));
}

static Download *
obtain(EmberRemoteFile *self, const EmberUrl *url, const EmberFetch *fetch, GError **error)
{
  g_autoptr(Download) download = NULL;

  g_mutex_lock(&self->lock);
  download = self->last && !self->is_expired ? g_atomic_rc_box_acquire(self->last) : NULL;
  self->is_expired = FALSE;
  g_mutex_unlock(&self->lock);
  if (download)
    return g_steal_pointer(&download);

  download = g_atomic_rc_box_new0(Download);
  if (ember_url_is_redacted(self->url))
    ember_remote_fail(error, "%s",
                      _("A secret was left out of this address. Put it in the place of REDACTED."));
  else if (url->kind ? download_merged(download, self->url, fetch, error)
                     : download_plain(download, url, fetch, error))
    return g_steal_pointer(&download);
  return NULL;
}

static EmberProfile *
parse(const Download *download, const EmberLoadOptions *options, GCancellable *cancellable,
      GError **error)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(download->content);
  EmberLoadOptions wary = *options;

  /* perf would fetch symbols by itself, for whatever the reply names. */
  wary.no_subprocesses = TRUE;
  wary.progress = NULL;
  wary.format = download->query ? "pprof" : options->format;
  return ember_load_stream(stream, NULL, &wary, cancellable, error);
}

/* For nothing found, Pyroscope sends a message without fields, perhaps in gzip. That ends with the
 * size of its content. */
static gboolean
is_blank(EmberText content)
{
  return content.length == 0 ||
         (content.length > 4 && ember_text_has_prefix(content, "\x1f\x8b") && content.length < 32 &&
          memcmp(content.data + content.length - 4, "\0\0\0", 4) == 0);
}

static void
explain(Download *download, const EmberUrl *url, const GError *cause, const EmberFetch *fetch,
        GError **error)
{
  gboolean is_empty = g_error_matches(cause, EMBER_ERROR, EMBER_ERROR_EMPTY);

  if (download->query && (is_empty || is_blank(ember_bytes_get_text(download->content)))) {
    ember_server_refuse_empty(download->query, fetch, error);
  } else if (download->is_page && g_error_matches(cause, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT)) {
    ember_http_refuse_page(error);
  } else {
    g_autofree char *token = ember_credentials_dup_token(url);
    g_autofree char *message = ember_credentials_scrub(url, token, cause->message);

    g_set_error_literal(error, cause->domain, cause->code, message);
  }
}

/* A parser's remarks quote the reply, which may echo the request. */
static void
scrub_remarks(EmberProfile *profile, const EmberUrl *url)
{
  g_autofree char *token = ember_credentials_dup_token(url);
  guint n_warnings = profile->warnings->len;

  for (guint i = 0; i < n_warnings + profile->notes->len; i++) {
    const char **remark = i < n_warnings
                              ? &g_array_index(profile->warnings, EmberWarning, i).message
                              : (const char **)&profile->notes->pdata[i - n_warnings];
    g_autofree char *clean = ember_credentials_scrub(url, token, *remark);

    if (!g_str_equal(clean, *remark))
      *remark = g_string_chunk_insert(profile->strings, clean);
  }
}

static void
keep(EmberRemoteFile *self, Download *download)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  g_clear_pointer(&self->last, unref_download);
  self->last = g_atomic_rc_box_acquire(download);
}

static EmberProfile *
load(EmberFetchable *file, const EmberLoadOptions *options, GCancellable *cancellable,
     GError **error)
{
  EmberRemoteFile *self = EMBER_REMOTE_FILE(file);
  EmberFetch fetch = {options->limits, options->progress, cancellable};
  g_autoptr(EmberUrl) url = ember_url_new(self->url, error);
  g_autoptr(Download) download = url ? obtain(self, url, &fetch, error) : NULL;
  g_autoptr(GError) cause = NULL;
  g_autoptr(EmberProfile) profile = download ? parse(download, options, cancellable, &cause) : NULL;

  if (cause)
    explain(download, url, cause, &fetch, error);
  if (!profile)
    return NULL;
  /* A stored file may be cut, and is read as a local one is. What a server has just made is not. */
  if (profile->is_cut_short && (download->query || download->asked_duration)) {
    ember_reply_refuse_cut(error);
    return NULL;
  }
  if (download->asked_duration)
    profile->asked_duration = MIN(download->asked_duration, EMBER_MAX_TIME);
  scrub_remarks(profile, url);
  if (download->query)
    ember_server_review(download->query, profile);
  if (download->may_be_cut)
    ember_profile_add_remark(profile, _("The server’s reply marks no end, so it may be cut short."),
                             TRUE);
  keep(self, download);
  return g_steal_pointer(&profile);
}

static void
fetchable_iface_init(EmberFetchableInterface *iface)
{
  iface->load = load;
}

void
ember_remote_file_expire(EmberRemoteFile *self)
{
  g_mutex_lock(&self->lock);
  self->is_expired = TRUE;
  g_mutex_unlock(&self->lock);
}

/* GFile */

/* A file's name has no slash. */
static char *
name_query(const EmberServerQuery *query)
{
  g_autofree char *title = ember_server_query_dup_title(query);
  GString *name = g_string_new(title);

  g_string_replace(name, "/", "∕", 0);
  return g_string_free(name, FALSE);
}

static char *
name_path(const char *shown)
{
  g_autoptr(EmberUrl) url = ember_url_new(shown, NULL);
  g_autofree char *last = g_path_get_basename(url ? g_uri_get_path(url->uri) : "/");
  char *name = g_uri_unescape_string(last, "/");

  if (name && !g_str_equal(name, "/"))
    return name;
  g_free(name);
  return g_strdup("profile");
}

static GFile *
dup_file(GFile *file)
{
  return g_object_ref(file);
}

static gboolean
answer_no(GFile *file)
{
  return FALSE;
}

static char *
get_no_path(GFile *file)
{
  return NULL;
}

static GFile *
get_no_parent(GFile *file)
{
  return NULL;
}

static char *
get_uri(GFile *file)
{
  return g_strdup(EMBER_REMOTE_FILE(file)->shown);
}

static char *
get_uri_scheme(GFile *file)
{
  return g_uri_parse_scheme(EMBER_REMOTE_FILE(file)->shown);
}

static gboolean
has_uri_scheme(GFile *file, const char *scheme)
{
  return g_ascii_strcasecmp(g_uri_peek_scheme(EMBER_REMOTE_FILE(file)->shown), scheme) == 0;
}

static char *
get_basename(GFile *file)
{
  return g_strdup(EMBER_REMOTE_FILE(file)->name);
}

static gboolean
prefix_matches(GFile *prefix, GFile *file)
{
  return FALSE;
}

static char *
get_relative_path(GFile *parent, GFile *descendant)
{
  return NULL;
}

/* What lies beside it cannot be read: a profile makes us fetch nothing more. */
static GFile *
resolve_relative_path(GFile *file, const char *path)
{
  return g_vfs_get_file_for_uri(g_vfs_get_local(), EMBER_REMOTE_FILE(file)->shown);
}

static void
file_iface_init(GFileIface *iface)
{
  iface->dup = dup_file;
  iface->hash = (guint(*)(GFile *))g_direct_hash;
  iface->equal = (gboolean(*)(GFile *, GFile *))g_direct_equal;
  iface->is_native = answer_no;
  iface->has_uri_scheme = has_uri_scheme;
  iface->get_uri_scheme = get_uri_scheme;
  iface->get_basename = get_basename;
  iface->get_path = get_no_path;
  iface->get_uri = get_uri;
  iface->get_parse_name = get_uri;
  iface->get_parent = get_no_parent;
  iface->prefix_matches = prefix_matches;
  iface->get_relative_path = get_relative_path;
  iface->resolve_relative_path = resolve_relative_path;
}

static void
ember_remote_file_finalize(GObject *object)
{
  EmberRemoteFile *self = EMBER_REMOTE_FILE(object);

  g_clear_pointer(&self->last, unref_download);
  g_mutex_clear(&self->lock);
  g_free(self->url);
  g_free(self->shown);
  g_free(self->name);
  G_OBJECT_CLASS(ember_remote_file_parent_class)->finalize(object);
}

static void
ember_remote_file_class_init(EmberRemoteFileClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_remote_file_finalize;
}

static void
ember_remote_file_init(EmberRemoteFile *self)
{
  g_mutex_init(&self->lock);
}

GFile *
ember_remote_file_new(const char *url)
{
  EmberRemoteFile *self;

  if (!ember_url_is_remote(url))
    return NULL;
  self = g_object_new(EMBER_TYPE_REMOTE_FILE, NULL);
  /* Relative times are fixed now, so that the name and a copied command stay true. */
  g_autoptr(EmberServerQuery) query = ember_server_query_parse(url, NULL);
  self->url = query ? ember_server_query_dup_url(query) : g_strdup(url);
  self->shown = ember_url_redact(self->url);
  self->name = query ? name_query(query) : name_path(self->shown);
  return G_FILE(self);
}

GFile *
ember_file_new_for_uri(const char *uri)
{
  return ember_url_is_remote(uri) ? ember_remote_file_new(uri) : g_file_new_for_uri(uri);
}

GFile *
ember_remote_file_adopt(GFile *file)
{
  g_autofree char *uri =
      g_file_is_native(file) || EMBER_IS_REMOTE_FILE(file) ? NULL : g_file_get_uri(file);
  GFile *remote = uri ? ember_remote_file_new(uri) : NULL;

  return remote ? remote : g_object_ref(file);
}
