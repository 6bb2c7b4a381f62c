/* Errors and findings, as messages with syslog's priorities. */
#include <stdio.h>
#include <syslog.h>

#include "kmod/layer.h"

__attribute__((format(printf, 6, 0))) static void
write_to_stderr(void *data, int priority, const char *file, int line, const char *function,
		const char *format, va_list arguments)
{
	(void)data;
	(void)priority;
	(void)file;
	(void)line;
	(void)function;
	fputs("libkmod: ", stderr);
	vfprintf(stderr, format, arguments);
}

void logger_start(struct logger *logger)
{
	const char *wanted = secure_getenv("KMOD_LOG");

	*logger = (struct logger){ .write = write_to_stderr, .threshold = LOG_ERR };
	if (!wanted)
		return;
	if (*wanted >= '0' && *wanted <= '9')
		logger->threshold = *wanted - '0';
	else if (strcmp(wanted, "info") == 0)
		logger->threshold = LOG_INFO;
	else if (strcmp(wanted, "debug") == 0)
		logger->threshold = LOG_DEBUG;
}

__attribute__((format(printf, 3, 4))) static void say(const struct logger *logger, int priority,
						      const char *format, ...)
{
	va_list arguments;

	if (!logger->write || priority > logger->threshold)
		return;
	va_start(arguments, format);
	logger->write(writable(logger->data), priority, "libmodrig", 0, "modrig", format,
		      arguments);
	va_end(arguments);
}

void logger_finding(void *data, const struct modrig_finding *finding)
{
	const struct logger *logger = data;
	const struct modrig_origin *origin = &finding->origin;
	int priority = logger->failure_priority;

	/* Few callers ask for more than errors, and a faulty line is one to libkmod. */
	if (!priority)
		priority = finding->level == MODRIG_LEVEL_NOTE                    ? LOG_INFO
			   : finding->level == MODRIG_LEVEL_ERROR || origin->file ? LOG_ERR
										  : LOG_WARNING;
	if (origin->file && origin->line)
		say(logger, priority, "%s:%u: %s\n", origin->file, origin->line, finding->message);
	else if (origin->file)
		say(logger, priority, "%s: %s\n", origin->file, finding->message);
	else
		say(logger, priority, "%s\n", finding->message);
	if (finding->advice)
		say(logger, priority, "%s\n", finding->advice);
}

void logger_failure(struct logger *logger, int priority, const struct modrig_error *err)
{
	logger->failure_priority = priority;
	say(logger, priority, "%s\n", err->message);
}

int logged(const struct kmod_ctx *ctx, int status, const struct modrig_error *err)
{
	if (status < 0)
		say(&ctx->logger, LOG_ERR, "%s\n", err->message);
	return status;
}

void kmod_set_log_priority(struct kmod_ctx *ctx, int priority)
{
	if (ctx)
		ctx->logger.threshold = priority;
}

int kmod_get_log_priority(const struct kmod_ctx *ctx)
{
	return ctx ? ctx->logger.threshold : -1;
}

void kmod_set_log_fn(struct kmod_ctx *ctx,
		     void (*log_fn)(void *log_data, int priority, const char *file, int line,
				    const char *fn, const char *format, va_list args),
		     const void *data)
{
	if (ctx) {
		ctx->logger.write = log_fn;
		ctx->logger.data = data;
	}
}
