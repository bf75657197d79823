/* mipfold for C99, and for any language that can call C. docs/c.md describes it.
 *
 * Every struct starts with its own size, so that later versions can add fields. Set that, and leave the
 * fields that you do not need at 0. */
#ifndef MIPFOLD_H
#define MIPFOLD_H

/* NOLINTBEGIN(modernize-*, bugprone-reserved-identifier) */
#include <stddef.h>
#include <stdint.h>

#ifndef MIPFOLD_API
#define MIPFOLD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions may add codes. */
typedef enum mipfold_status {
  MIPFOLD_OK = 0,
  MIPFOLD_BAD_REQUEST = 1,
  MIPFOLD_UNSUPPORTED = 2,
  MIPFOLD_UNAVAILABLE = 3,
  MIPFOLD_INCOMPLETE_TEXTURE = 4,
  MIPFOLD_OUT_OF_MEMORY = 5,
  MIPFOLD_DEVICE_ERROR = 6,
  MIPFOLD_INTERNAL_ERROR = 7
} mipfold_status;

/* Why this thread's last call that returned a status failed, or "". It is valid until the next such call. */
MIPFOLD_API const char* mipfold_last_error(void);

/* The rules of docs/rules.md and docs/filters.md. The first value of each is the default. */
enum mipfold_color { MIPFOLD_COLOR_AUTO, MIPFOLD_COLOR_SRGB, MIPFOLD_COLOR_LINEAR };
enum mipfold_alpha {
  MIPFOLD_ALPHA_AUTO,
  MIPFOLD_ALPHA_STRAIGHT,
  MIPFOLD_ALPHA_PREMULTIPLIED,
  MIPFOLD_ALPHA_INDEPENDENT
};
enum mipfold_op { MIPFOLD_OP_MEAN, MIPFOLD_OP_MIN, MIPFOLD_OP_MAX, MIPFOLD_OP_NORMAL };
enum mipfold_filter {
  MIPFOLD_FILTER_BOX,
  MIPFOLD_FILTER_TRIANGLE,
  MIPFOLD_FILTER_GAUSSIAN,
  MIPFOLD_FILTER_MITCHELL,
  MIPFOLD_FILTER_CATMULL_ROM,
  MIPFOLD_FILTER_LANCZOS3,
  MIPFOLD_FILTER_KAISER
};
enum mipfold_edge { MIPFOLD_EDGE_CLAMP, MIPFOLD_EDGE_WRAP, MIPFOLD_EDGE_MIRROR };
enum mipfold_non_finite { MIPFOLD_NON_FINITE_KEEP, MIPFOLD_NON_FINITE_ZERO };
enum mipfold_negative { MIPFOLD_NEGATIVE_KEEP, MIPFOLD_NEGATIVE_ZERO };

/* Every call takes NULL for the default method. */
typedef struct mipfold_method {
  size_t struct_size;
  const char* strategy; /* As `mipfold list` names it. NULL is the API's fused strategy, which is exact. */
  double coverage;      /* The threshold of the alpha test whose coverage is kept, or 0 for none. */
  int32_t color;        /* These hold values of the enums above. */
  int32_t alpha;
  int32_t op;
  int32_t filter;
  int32_t edge_x;
  int32_t edge_y;
  int32_t non_finite;
  int32_t negative;
} mipfold_method;

enum mipfold_channels {
  MIPFOLD_CHANNELS_RGBA,
  MIPFOLD_CHANNELS_RGB,
  MIPFOLD_CHANNELS_RG,
  MIPFOLD_CHANNELS_R,
  MIPFOLD_CHANNELS_GREY_ALPHA
};
enum mipfold_encoding {
  MIPFOLD_ENCODING_UNORM8,
  MIPFOLD_ENCODING_UNORM16,
  MIPFOLD_ENCODING_HALF,
  MIPFOLD_ENCODING_FLOAT32,
  MIPFOLD_ENCODING_R11G11B10F,
  MIPFOLD_ENCODING_RGB10A2
};

/* Pixels in memory, top row first, or an OpenCL image or buffer. Integers are sRGB unless the method's color
 * is linear. */
typedef struct mipfold_image {
  size_t struct_size;
  void* data;       /* The pixels, or the cl_mem. An OpenCL image needs no other field. */
  size_t row_bytes; /* From one row to the next; 0 means that rows are not padded. It must be 0 for OpenCL. */
  int32_t width;
  int32_t height;
  int32_t channels;
  int32_t encoding;
} mipfold_image;

/* Pixels in memory. `threads` is the most that a call may use, and 0 means one for each core. */

/* Reduces to the target's size. Both must have the same format. */
MIPFOLD_API mipfold_status mipfold_reduce(const mipfold_image* source, const mipfold_image* target,
                                          const mipfold_method* method, int threads);
/* The first is the source, and the others are its mip levels in order, as many as are wanted. */
MIPFOLD_API mipfold_status mipfold_generate_mipmap(const mipfold_image* levels, size_t count,
                                                   const mipfold_method* method, int threads);

/* OpenGL 4.5, in the context that is current on the calling thread. Its state is left as it was. */

/* In place of glGenerateMipmap, for a 2D texture, a cube map, or an array of either. */
MIPFOLD_API mipfold_status mipfold_gl_generate_mipmap(unsigned texture, const mipfold_method* method);
/* From level 0 of one texture to level 0 of another. */
MIPFOLD_API mipfold_status mipfold_gl_reduce(unsigned source, unsigned target, const mipfold_method* method);
/* Frees what the calls above keep for the current context. Call it before you destroy the context. */
MIPFOLD_API mipfold_status mipfold_gl_release(void);

/* OpenCL, on your in-order queue. These do not wait for it. */

struct _cl_command_queue;
MIPFOLD_API mipfold_status mipfold_cl_reduce(struct _cl_command_queue* queue, const mipfold_image* source,
                                             const mipfold_image* target, const mipfold_method* method);
MIPFOLD_API mipfold_status mipfold_cl_generate_mipmap(struct _cl_command_queue* queue,
                                                      const mipfold_image* levels, size_t count,
                                                      const mipfold_method* method);
/* Frees the programs that the calls above keep for a queue, and releases the queue. */
MIPFOLD_API mipfold_status mipfold_cl_release(struct _cl_command_queue* queue);

/* Vulkan 1.1, in your command buffer. docs/vulkan.md gives the flags and the layouts. */

struct VkInstance_T;
struct VkPhysicalDevice_T;
struct VkDevice_T;
struct VkCommandBuffer_T;
typedef struct mipfold_vk_context mipfold_vk_context;
typedef struct mipfold_vk_request mipfold_vk_request;

typedef struct mipfold_vk_device {
  size_t struct_size;
  void (*get_instance_proc_addr)(void); /* Your vkGetInstanceProcAddr, cast to this type. */
  struct VkInstance_T* instance;
  struct VkPhysicalDevice_T* physical_device;
  struct VkDevice_T* device;
} mipfold_vk_device;

/* A VkImage, and the values that it was created with. */
typedef struct mipfold_vk_image {
  size_t struct_size;
  uint64_t image;
  int32_t width;
  int32_t height;
  uint32_t format;
  uint32_t levels;
  uint32_t layers; /* 0 means 1. */
  uint32_t usage;
  uint32_t flags;
  uint32_t reserved; /* It must be 0. */
} mipfold_vk_image;

/* Both set the last argument to NULL if they fail. */
MIPFOLD_API mipfold_status mipfold_vk_create_context(const mipfold_vk_device* device,
                                                     mipfold_vk_context** context);
MIPFOLD_API mipfold_status mipfold_vk_prepare_mipmap(const mipfold_vk_context* context,
                                                     const mipfold_vk_image* image,
                                                     const mipfold_method* method,
                                                     mipfold_vk_request** request);
/* `before` is the VkImageLayout of level 0, and `after` is the one to leave every level in. */
MIPFOLD_API mipfold_status mipfold_vk_record(const mipfold_vk_request* request,
                                             struct VkCommandBuffer_T* commands, uint32_t before,
                                             uint32_t after);
/* Both take NULL. A request must live until the commands that it recorded have finished. */
MIPFOLD_API void mipfold_vk_destroy_request(mipfold_vk_request* request);
MIPFOLD_API void mipfold_vk_destroy_context(mipfold_vk_context* context);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, bugprone-reserved-identifier) */

#endif
