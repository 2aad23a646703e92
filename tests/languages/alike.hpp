// Whether a binding's type can stand for the header's. Neither Fortran nor ctypes knows what an opaque
// pointer points to, and Fortran has no unsigned integers.
#include <cstddef>
#include <type_traits>

template <typename A, typename B> constexpr bool alike()
{
    if constexpr (std::is_void_v<A> || std::is_void_v<B>)
        return std::is_same_v<A, B>;
    else if constexpr (std::is_array_v<A> && std::is_array_v<B>)
        return sizeof(A) == sizeof(B) && alike<std::remove_all_extents_t<A>, std::remove_all_extents_t<B>>();
    else
        return sizeof(A) == sizeof(B) && std::is_pointer_v<A> == std::is_pointer_v<B> &&
               std::is_array_v<A> == std::is_array_v<B> &&
               std::is_floating_point_v<A> == std::is_floating_point_v<B>;
}

template <typename A, typename... As, typename B, typename... Bs>
constexpr bool called_alike(A (*)(As...), B (*)(Bs...))
{
    return alike<A, B>() && (alike<As, Bs>() && ...);
}
