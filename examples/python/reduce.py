#!/usr/bin/env python3
"""Reduces black and white stripes through mipfold's C API, with only the standard library, and prints a texel."""
import ctypes
import sys

mipfold = ctypes.CDLL("libmipfold_c.dll" if sys.platform == "win32" else "libmipfold_c.so.1")
mipfold.mipfold_last_error.restype = ctypes.c_char_p


class Image(ctypes.Structure):
    """mipfold_image. The fields that stay 0 mean unpadded rows of sRGB RGBA8."""
    _fields_ = [("struct_size", ctypes.c_size_t), ("data", ctypes.c_void_p), ("row_bytes", ctypes.c_size_t),
                ("width", ctypes.c_int32), ("height", ctypes.c_int32),
                ("channels", ctypes.c_int32), ("encoding", ctypes.c_int32)]


def image_of(pixels, width, height):
    if len(pixels) != 4 * width * height:
        raise ValueError(f"{len(pixels)} bytes are not {width}x{height} texels")
    address = ctypes.addressof(ctypes.c_char.from_buffer(pixels))
    return Image(struct_size=ctypes.sizeof(Image), data=address, width=width, height=height)


def reduce(pixels, size, target_size):
    """Takes and returns a bytearray of sRGB RGBA8."""
    result = bytearray(4 * target_size[0] * target_size[1])
    source, target = image_of(pixels, *size), image_of(result, *target_size)
    if mipfold.mipfold_reduce(ctypes.byref(source), ctypes.byref(target), None, 0) != 0:
        raise RuntimeError(mipfold.mipfold_last_error().decode())
    return result


if __name__ == "__main__":
    stripes = bytearray([0, 0, 0, 255, 255, 255, 255, 255]) * (640 * 480 // 2)
    print(*reduce(stripes, (640, 480), (64, 48))[:4])
